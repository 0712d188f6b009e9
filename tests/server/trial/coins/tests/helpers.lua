return { pair = function(t) return t:join(), t:join() end }
