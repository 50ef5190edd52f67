"""What outlasts an audit: keys, certificates, locks and accepted findings."""
