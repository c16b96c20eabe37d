# Needs the Secrets "volley" (password, token) and "volley-tls": see docs/serve.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - driver.yaml
  - executors.yaml
images:
  - name: volley
    newName: volley # where you pushed the image
    newTag: latest
