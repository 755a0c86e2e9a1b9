# A coordinator with its state, and its workers. docs/kubernetes.md says how to name the image, and
# how to make the two Secrets: edgewise-access (token, ca.crt) and edgewise-tls (tls.crt, tls.key).

# Not headless: its name must resolve while the coordinator is down, since a worker that starts
# chooses its interface by the route to it.
apiVersion: v1
kind: Service
metadata:
  name: edgewise
  labels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: coordinator}
spec:
  selector: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: coordinator}
  ports:
    - {name: api, port: 8790, targetPort: api}
    - {name: dashboard, port: 8789, targetPort: dashboard}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: edgewise-coordinator
  labels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: coordinator}
spec:
  replicas: 1 # A second would be another cluster behind the same Service.
  serviceName: edgewise
  podManagementPolicy: Parallel # Else a pod that cannot start holds up the update that mends it.
  selector:
    matchLabels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: coordinator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: coordinator}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # They would be EDGEWISE_* variables, as the program's own are.
      terminationGracePeriodSeconds: 30 # It saves its jobs, and is gone within 20.
      nodeSelector: {kubernetes.io/os: linux, kubernetes.io/arch: amd64}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: example.invalid/edgewise:VERSION
          args:
            - coordinator
            - --listen=0.0.0.0:8790
            - --dashboard-port=8789
            - --advertise=localhost # The dashboard's link is then that of a port-forward.
            - --state-dir=/var/lib/edgewise/state
            - --token-file=/etc/edgewise/access/token
            - --tls-cert=/etc/edgewise/tls/tls.crt
            - --tls-key=/etc/edgewise/tls/tls.key
          env: # For the probes, and for `kubectl exec`.
            - {name: EDGEWISE_COORDINATOR, value: "localhost:8790"}
            - {name: EDGEWISE_TOKEN_FILE, value: /etc/edgewise/access/token}
            - {name: EDGEWISE_TLS_CA, value: /etc/edgewise/access/ca.crt}
          ports:
            - {name: api, containerPort: 8790}
            - {name: dashboard, containerPort: 8789}
          # The kubelet's own gRPC probe has neither TLS nor the token. It is ready once it has
          # started, since there is no other to take its calls.
          startupProbe: # The first start after an upgrade may migrate the state.
            exec: {command: [edgewise, status]}
            periodSeconds: 5
            timeoutSeconds: 10
            failureThreshold: 120
          livenessProbe:
            exec: {command: [edgewise, status]}
            periodSeconds: 30
            timeoutSeconds: 20
            failureThreshold: 4
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /var/lib/edgewise}
            - {name: access, mountPath: /etc/edgewise/access, readOnly: true}
            - {name: tls, mountPath: /etc/edgewise/tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: access, secret: {secretName: edgewise-access, defaultMode: 0440}}
        - {name: tls, secret: {secretName: edgewise-tls, defaultMode: 0440}}
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: edgewise-worker
  labels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: worker}
spec:
  replicas: 2
  strategy: {type: Recreate} # A cluster has one version, and one kind of device.
  selector:
    matchLabels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40 # It hands over its sums, and is gone within 30.
      nodeSelector: {kubernetes.io/os: linux, kubernetes.io/arch: amd64}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: example.invalid/edgewise:VERSION
          args:
            - worker
            - --name=$(POD_NAME)
            - --host=$(NODE_NAME)
            - --device=$(DEVICE)
            - --connect-timeout=10m
          env:
            - {name: DEVICE, value: cpu}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            - {name: EDGEWISE_COORDINATOR, value: "edgewise:8790"}
            - {name: EDGEWISE_TOKEN_FILE, value: /etc/edgewise/access/token}
            - {name: EDGEWISE_TLS_CA, value: /etc/edgewise/access/ca.crt}
          # Ready once it has joined. It has no other probe: it ends by itself when it cannot go on,
          # and a probe's memory would count against a job that is at the limit.
          startupProbe:
            exec: {command: [sh, -c, 'edgewise status | grep -qF " $POD_NAME "']}
            periodSeconds: 5
            timeoutSeconds: 10
            failureThreshold: 120
          resources: # The limits give it its threads and its --memory-limit.
            requests: {cpu: "4", memory: 8Gi}
            limits: {cpu: "4", memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: access, mountPath: /etc/edgewise/access, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: access, secret: {secretName: edgewise-access, defaultMode: 0440}}
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
---
# Workers and labelled clients of this namespace may call the coordinator, which calls nobody.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: edgewise-coordinator
  labels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: coordinator}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: coordinator}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: worker}
      ports: [{port: 8790}]
    - from:
        - podSelector:
            matchLabels: {edgewise-client: "true"}
      ports: [{port: 8790}, {port: 8789}]
---
# UCX and NCCL choose their own ports and trust whoever reaches them, so only workers may.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: edgewise-worker
  labels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: worker}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: worker}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: worker}
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: worker}
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: edgewise, app.kubernetes.io/component: coordinator}
      ports: [{port: 8790}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}] # Wherever the cluster has its DNS.
