"""Which readings of a scan can be trusted, and which a person must check.

A reading that costs marks is trusted only if the rest of the script confirms it. rule.py applies
that, and evidence.py looks for the confirmation.
"""
