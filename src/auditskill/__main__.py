from auditskill.cli import main

main()
