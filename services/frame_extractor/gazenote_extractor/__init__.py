"""The frame extractor: reads recordings and cuts a still and a crop for each fixation."""
