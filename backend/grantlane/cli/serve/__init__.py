"""`grantlane serve`: the processes, files and sockets around the app."""
