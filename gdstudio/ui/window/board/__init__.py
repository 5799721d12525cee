"""The panes as the window lays them out, with the sliders and the playback's controls."""
