"""Does the work that follows from uploads and labels. Any number of workers can run."""
