"""What a request or a job runs on: its call, HTTP, the clock, flags, jobs and tasks."""
