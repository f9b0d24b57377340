from grantlane.web.door import Door

DOORS: list[Door] = []
