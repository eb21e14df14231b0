"""Problems drawn at random, each solved step by step and confirmed by a second route."""
