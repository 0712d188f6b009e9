test("a button or a tap turns the page", function(t)
  local ann = t:join("Ann")
  t:press(ann, "next")
  t:equal(state.page, 2)
  t:tap(ann, scene.hud:find("previous"))
  t:equal(state.page, 1)
end)

test("a bot visits every page, and comes round to the first", function(t)
  t:bot()
  for page = 2, 17 do
    t:wait_until(function() return state.page == page end, 4)
  end
  t:wait_until(function() return state.page == 1 end, 4)
end)
