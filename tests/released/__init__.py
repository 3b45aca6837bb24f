"""What has been released, and so must last. `make freeze` adds to the records beside this file."""
