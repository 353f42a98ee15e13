# Several servers on one state volume. Name your image below, then:
#
#     kubectl create secret tls truthscore-tls --cert=server.crt --key=server.key
#     kubectl create secret generic truthscore-token --from-file=token
#     kubectl apply -k deploy/kubernetes
#
# The certificate must be for the name that clients dial: truthscore.NAMESPACE.svc.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml
  - service.yaml
  - scaling.yaml
  - state.yaml

labels:
  - pairs:
      app.kubernetes.io/name: truthscore
    includeSelectors: true

images:
  - name: truthscore
    newName: truthscore
    newTag: latest

configMapGenerator:
  - name: truthscore
    literals:
      - PLATFORM_URL=
      - TRUTHSCORE_JOBS=2
      - TRUTHSCORE_STORE_QUOTA=64GiB
      - TRUTHSCORE_LOG_FORMAT=json
