"""Outputs that push the feed from a child process: RTMP, RTMPS and SRT, and the plumbing."""
