"""The guest tests, a pair of files for each domain: NAME.sh records in the guest, and test_NAME.py judges on the host."""
