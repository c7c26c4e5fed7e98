"""What goes back to the platform: a sheet of marks, and a zip of feedback."""
