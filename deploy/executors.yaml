apiVersion: apps/v1
kind: Deployment
metadata:
  name: volley-executor
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: volley, app.kubernetes.io/component: executor}
  template:
    metadata:
      labels: {app.kubernetes.io/name: volley, app.kubernetes.io/component: executor}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 300
      securityContext: {runAsNonRoot: true, runAsUser: 65532, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: executor
          image: volley
          command:
            - volley
            - executor
            - --driver=volley:7077
            - --id=$(POD_NAME)
            - --listen=[$(POD_IP)]:7078
            - --threads=4
            - --grace=290s
            - --temp-dir=/var/tmp/volley
          env:
            - name: VOLLEY_CLUSTER_TOKEN
              valueFrom: {secretKeyRef: {name: volley, key: token}}
            - name: VOLLEY_HOST
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          ports:
            - {name: shuffle, containerPort: 7078}
          readinessProbe:
            tcpSocket: {port: shuffle}
          livenessProbe:
            tcpSocket: {port: shuffle}
            failureThreshold: 6
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {memory: 8Gi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: spill, mountPath: /var/tmp/volley}
      volumes:
        - {name: spill, emptyDir: {}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: volley-executor
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: volley-executor}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 900} # an executor that leaves takes its cache along
