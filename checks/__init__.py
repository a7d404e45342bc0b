"""Claims, the judges that decide them, and the runner."""
