"""Uploading, previewing, editing and printing a server's word lists."""
