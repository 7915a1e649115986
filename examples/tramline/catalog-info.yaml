apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: rider-accounts
  description: Sign-in, addresses and saved cards.
spec:
  type: service
  owner: Team Yew
  dependsOn:
    - resource:riders-db
    - component:payment-service
---
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: riders-db
  description: One row for each rider.
spec:
  type: database
  owner: Team Yew
