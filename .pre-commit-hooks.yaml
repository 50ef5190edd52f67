- id: auditskill
  name: auditskill
  description: Audit each skill that holds a changed file.
  entry: auditskill audit --changed-files
  language: python
  types: []  # Links too, which the default leaves out.
  require_serial: true
