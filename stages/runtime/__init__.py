"""What backends and outputs share: downloads, devices, HTTP, canaries and retries."""
