return { coin = 1 }
