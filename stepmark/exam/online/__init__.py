"""An exam that is sat in the browser: its rules, its clock, its drafts and its receipts."""
