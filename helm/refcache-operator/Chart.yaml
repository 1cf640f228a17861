apiVersion: v2
name: refcache-operator
description: Runs Refcache clusters, paces their upgrades and rotates their tokens.
type: application
version: 0.3.0
appVersion: "0.3.0"
# The resource's validation rules are stable from 1.29.
kubeVersion: ">=1.29.0-0"
annotations:
  licenses: Apache-2.0
