test("a puck follows the stick", function(t)
  for _, piece in ipairs(scene:find_all("piece")) do
    piece:remove()
  end
  local ann = t:join("Ann")
  local puck = ann.data.puck
  local x, y = puck.x, puck.y
  t:input(ann, { move = { 1, 0 } })
  t:wait(1)
  t:ok(puck.x > x + 100)
  t:near(puck.y, y)
end)

test("a puck leaves with its player, and the pieces stay", function(t)
  t:leave(t:join("Ann"))
  t:equal(#scene:find_all("puck"), 0)
  t:equal(#scene:find_all("piece"), 120)
end)
