"""Put character names on the faces in TV and film, from subtitles and a script."""
