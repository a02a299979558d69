"""What all of Google's APIs share. Their discovery documents drive routing and every check of input."""
