"""`grantlane check --save`: what the server would find in a real save."""
