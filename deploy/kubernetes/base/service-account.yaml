# It has no role. Workload identity is granted to it by an annotation.
apiVersion: v1
kind: ServiceAccount
metadata: { name: castlist }
