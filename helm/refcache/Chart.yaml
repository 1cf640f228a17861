apiVersion: v2
name: refcache
description: A Nessie-compatible catalog whose reference cache is never stale.
type: application
version: 0.3.0
appVersion: "0.3.0"
# matchLabelKeys in topology spread constraints is on by default from 1.27.
kubeVersion: ">=1.27.0-0"
keywords: [nessie, iceberg, catalog]
annotations:
  licenses: Apache-2.0
