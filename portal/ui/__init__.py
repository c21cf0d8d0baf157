"""What every page shares: form layout, icons, paging and security headers."""
