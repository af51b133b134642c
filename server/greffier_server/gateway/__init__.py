"""The websockets that follow a campaign."""
