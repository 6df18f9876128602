"""Sound in and out: ALSA capture and playback, sound files, resampling."""
