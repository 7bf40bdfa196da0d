"""The plug-in that makes a run of pytest a nightly."""
