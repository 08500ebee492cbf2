"""The guest tests. For each domain, NAME.sh records in the guest, and test_NAME.py judges on the host."""
