"""General exact machinery: rational functions, signs, sums and series. It knows neither paper."""
