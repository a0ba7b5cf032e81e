"""WebRTC playback and publishing."""
