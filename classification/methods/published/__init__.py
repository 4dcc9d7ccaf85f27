"""The methods of Li et al. (2021) and Jiang et al. (2017)."""
