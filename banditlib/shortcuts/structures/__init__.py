"""What the shortcuts are made of: ways to keep an answer up to date while its inputs change."""
