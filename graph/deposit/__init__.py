"""What an archive asks of a store: bags, full exports that can be restored, and erasure."""
