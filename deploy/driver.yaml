apiVersion: v1
kind: Service
metadata:
  name: volley
spec:
  selector: {app.kubernetes.io/name: volley, app.kubernetes.io/component: driver}
  ports:
    - {name: mysql, port: 3306}
    - {name: flight, port: 32010}
    - {name: ui, port: 4040}
    - {name: cluster, port: 7077}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: volley-driver
spec:
  replicas: 1
  strategy: {type: Recreate} # two drivers would be two databases behind one Service
  selector:
    matchLabels: {app.kubernetes.io/name: volley, app.kubernetes.io/component: driver}
  template:
    metadata:
      labels: {app.kubernetes.io/name: volley, app.kubernetes.io/component: driver}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 300 # for running queries
      securityContext: {runAsNonRoot: true, runAsUser: 65532, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: driver
          image: volley
          command:
            - volley
            - serve
            - --mysql=0.0.0.0:3306
            - --flight=0.0.0.0:32010
            - --ui=0.0.0.0:4040
            - --cluster-listen=0.0.0.0:7077
            - --tls-cert=/etc/volley/tls/tls.crt
            - --tls-key=/etc/volley/tls/tls.key
            - --temp-dir=/var/tmp/volley
          env:
            - name: VOLLEY_PASSWORD
              valueFrom: {secretKeyRef: {name: volley, key: password}}
            - name: VOLLEY_CLUSTER_TOKEN
              valueFrom: {secretKeyRef: {name: volley, key: token}}
          ports:
            - {name: mysql, containerPort: 3306}
            - {name: flight, containerPort: 32010}
            - {name: ui, containerPort: 4040}
            - {name: cluster, containerPort: 7077}
          startupProbe:
            httpGet: {path: /healthz, port: ui, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /healthz, port: ui, scheme: HTTPS}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: ui, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: tls, mountPath: /etc/volley/tls, readOnly: true}
            - {name: spill, mountPath: /var/tmp/volley}
      volumes:
        - {name: tls, secret: {secretName: volley-tls}}
        - {name: spill, emptyDir: {}}
