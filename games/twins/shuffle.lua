---Puts a list in a random order.
---@param list any[]
return function(list)
  for index = #list, 2, -1 do
    local other = math.random(index)
    list[index], list[other] = list[other], list[index]
  end
end
