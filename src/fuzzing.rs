//! Every parser behind one table, for the fuzz targets.
