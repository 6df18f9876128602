"""The loopback web server and its pages."""
