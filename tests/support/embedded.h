// Small images of our own, in base64, as particle editors embed them. Each is 4 x 2 pixels of pure
// red; all but the JPEG are half transparent.
#pragma once

#define EMBEDDED_PNG                                                                           \
    "iVBORw0KGgoAAAANSUhEUgAAAAQAAAACCAYAAAB/qH1jAAAAEUlEQVR4nGP4z8DQgIwZ0AUA0Y4L+S7KWhwAAAAA" \
    "SUVORK5CYII="
#define EMBEDDED_JPEG                                                                          \
    "/9j/4AAQSkZJRgABAQAAAQABAAD/2wCEAAIBAQEBAQIBAQECAgICAgQDAgICAgUEBAMEBgUGBgYFBgYGBwkIBgcJ" \
    "BwYGCAsICQoKCgoKBggLDAsKDAkKCgoBAgICAgICBQMDBQoHBgcKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoK" \
    "CgoKCgoKCgoKCgoKCgoKCgoKCgoKCv/AABEIAAIABAMBEQACEQEDEQH/xAGiAAABBQEBAQEBAQAAAAAAAAAAAQID" \
    "BAUGBwgJCgsQAAIBAwMCBAMFBQQEAAABfQECAwAEEQUSITFBBhNRYQcicRQygZGhCCNCscEVUtHwJDNicoIJChYX" \
    "GBkaJSYnKCkqNDU2Nzg5OkNERUZHSElKU1RVVldYWVpjZGVmZ2hpanN0dXZ3eHl6g4SFhoeIiYqSk5SVlpeYmZqi" \
    "o6Slpqeoqaqys7S1tre4ubrCw8TFxsfIycrS09TV1tfY2drh4uPk5ebn6Onq8fLz9PX29/j5+gEAAwEBAQEBAQEB" \
    "AQAAAAAAAAECAwQFBgcICQoLEQACAQIEBAMEBwUEBAABAncAAQIDEQQFITEGEkFRB2FxEyIygQgUQpGhscEJIzNS" \
    "8BVictEKFiQ04SXxFxgZGiYnKCkqNTY3ODk6Q0RFRkdISUpTVFVWV1hZWmNkZWZnaGlqc3R1dnd4eXqCg4SFhoeI" \
    "iYqSk5SVlpeYmZqio6Slpqeoqaqys7S1tre4ubrCw8TFxsfIycrS09TV1tfY2dri4+Tl5ufo6ery8/T19vf4+fr/" \
    "2gAMAwEAAhEDEQA/APjCv5TP9/j/2Q=="
#define EMBEDDED_TIFF                                                                          \
    "SUkqACgAAAD/AACA/wAAgP8AAID/AACA/wAAgP8AAID/AACA/wAAgAoAAAEDAAEAAAAEAAAAAQEDAAEAAAACAAAA" \
    "AgEDAAEAAAAIAAAAAwEDAAEAAAABAAAABgEDAAEAAAACAAAAEQEDAAEAAAAIAAAAFQEDAAEAAAAEAAAAFgEDAAEA" \
    "AAACAAAAFwEDAAEAAAAgAAAAUgEDAAEAAAACAAAAAAAAAA=="
#define EMBEDDED_GZIPPED_TIFF                                                                  \
    "H4sIAAAAAAACA/P1ZdBiYGDQ+M/A0IAPM3AxMjAwA1UyMrAACUYomwlIMEHZHECCGcoGKmZkQ1IjiKRGFMkcMSQ1" \
    "4lC2ApAIQoiDAAAefvC+pgAAAA=="
