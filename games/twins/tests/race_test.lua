local grid = require "grid"
local helpers = require "tests.helpers"
local paths = require "paths"

local tap, top = helpers.tap, helpers.top
local THREE_PAIRS = { " f f o o p p" }

test("the menu leads by itself to 52 cells of four layers, with one handler", function(t)
  t:join()
  t:equal(match.scene, "menu")
  t:wait_until(function() return match.scene == "race" end, 13)
  local cells = scene:find("board"):children()
  t:equal(#cells, 52)
  for _, cell in ipairs(cells) do
    local layers = {}
    for index, layer in ipairs(cell:children()) do
      layers[index] = layer.name
      t:equal(layer.on_tap, nil)
    end
    t:equal(layers, { "ground", "creature", "selection", "warning" })
  end
end)

test("twins score and show a beam, and quick pairs score more", function(t)
  local ann = helpers.race(t, { " f f o o p p", "f f" })
  tap(t, ann, 1, 2)
  t:equal(ann.data.score, 10)
  t:ok(scene:find("beam"))
  tap(t, ann, 3, 4)
  t:equal(ann.data.score, 25)
  t:wait(5)
  t:equal(scene:find("beam"), nil)
  tap(t, ann, 5, 6)
  t:equal(ann.data.score, 35)
end)

test("another kind moves the selection, and a second tap lets it go", function(t)
  local ann = helpers.race(t, THREE_PAIRS)
  tap(t, ann, 2, 3)
  t:equal(ann.data.selected, top(3))
  t:equal(top(2):find("selection"):children(), {})
  tap(t, ann, 3)
  t:equal(ann.data.selected, nil)
  t:equal(helpers.count(state.creatures), 6)
end)

test("twins with no free path earn a warning", function(t)
  local ann = helpers.race(t, { " f o o", "o f o", " o o" })
  local walled_in = state.cells[grid.place(4, 6)]
  state.creatures[top(1).data.place], state.creatures[top(3).data.place] = "owl", "fox"
  tap(t, ann, 3)
  t:tap(ann, walled_in)
  t:tick(2)
  t:ok(walled_in:find("warning").alpha > 0.5)
  t:equal(ann.data.score, 0)
  t:equal(helpers.count(state.creatures), 8)
end)

test("of two who finish one pair in a tick, only the first scores", function(t)
  local ann, bob = helpers.race(t, THREE_PAIRS)
  tap(t, ann, 1)
  tap(t, bob, 1)
  bob:tap(top(2))
  ann:tap(top(2))
  t:tick()
  t:equal({ ann.data.score, bob.data.score }, { 0, 10 })
  t:equal(ann.data.selected, nil)
end)

test("a board with no move left is dealt again", function(t)
  local ann = helpers.race(t)
  local creatures, kinds, places = state.creatures, atlas.names("creatures"), {}
  local left, right = top(1).data.place, top(2).data.place
  creatures[left], creatures[right] = nil, nil
  for place in pairs(creatures) do places[#places + 1] = place end
  for index, place in ipairs(places) do creatures[place] = kinds[(index + 3) // 4] end
  -- Twins in reach are parted until there are none, and then one last move is put back.
  t:wait_until(function()
    local twin, other = paths.find_twins(creatures), places[math.random(#places)]
    if not twin then return true end
    creatures[twin], creatures[other] = creatures[other], creatures[twin]
  end, 60)
  creatures[left], creatures[right] = "fox", "fox"

  tap(t, ann, 1, 2)
  t:equal(helpers.count(state.creatures), 50)
  t:ok(paths.find_twins(state.creatures))
  for place, kind in pairs(state.creatures) do
    t:equal(state.cells[place]:find("creature").texture, kind)
  end
end)

test("a hint marks a real pair for one player, three times a round", function(t)
  local ann = helpers.race(t)
  for left = 2, 0, -1 do
    t:tap(ann, ann.data.hint_button)
    t:press(ann, "hint")
    t:equal(ann.data.hints, left, "asking again for the same hint is free")
    local marks = scene:find_all("hint")
    t:equal(marks[1].visible_to, { ann })
    local first, second, score = marks[1].parent, marks[2].parent, ann.data.score
    t:tap(ann, first)
    t:tap(ann, second)
    t:ok(ann.data.score > score)
  end
  t:press(ann, "hint")
  t:equal(scene:find("hint"), nil)
end)

test("keys move a cursor and pick with it", function(t)
  local ann = helpers.race(t, { "", "", "       f f o o" })
  t:press(ann, "pick")
  t:input(ann, { move = { 1, 0 } })
  t:tick()
  t:input(ann, {})
  t:press(ann, "pick")
  t:tick()
  t:equal(ann.data.score, 10)
end)

test("one who leaves takes their marks along, and a newcomer can play at once", function(t)
  local ann = helpers.race(t, THREE_PAIRS)
  tap(t, ann, 1)
  t:press(ann, "hint")
  t:leave(ann)
  t:equal(top(1):find("selection"):children(), {})
  t:equal(scene:find("hint"), nil)
  local cat = t:join("Cat")
  tap(t, cat, 1, 2)
  t:equal(cat.data.score, 10)
  t:equal(#scene.hud:find("cards"):children(), 2)
end)

test("a stalled round gives free hints, and the clock ends it", function(t)
  local ann, bob = helpers.race(t, THREE_PAIRS)
  tap(t, bob, 1, 2)
  t:wait(16)
  t:equal({ #ann.data.hint_marks, ann.data.hints }, { 2, 3 })
  t:wait_until(function() return not state.playing end, 105)
  tap(t, ann, 3, 4)
  t:equal(ann.data.score, 0)
  t:wait_until(function() return match.scene == "results" end)
  t:equal(scene.hud:find("headline").text, "Bob wins!")
  t:tap(ann, scene.hud:find("play"))
  t:equal({ state.round, bob.data.score, bob.data.wins }, { 2, 0, 1 })
end)

test("bots clear the board, and a rematch follows", function(t)
  local bots = { t:bot(), t:bot(), t:bot() }
  t:wait_until(function() return match.scene == "results" end, 140)
  t:equal(state.creatures, {})
  for _, bot in ipairs(bots) do t:ok(bot.data.score >= 30, "each takes a share") end
  t:wait_until(function() return state.round == 2 end)
  t:ok(state.playing)
end)

test("high scores show on the menu, and the results add this round's", function(t)
  t:high_scores("points", { { name = "Cy", score = 400 }, { name = "Di", score = 5 } })
  t:tick()
  t:equal(#scene.hud:find("records"):find_all("holder"), 2)
  local ann = helpers.race(t, { " f f" })
  t:equal(scene.hud:find("records"), nil)
  tap(t, ann, 1, 2)
  t:wait_until(function() return match.scene == "results" end)
  local holders = scene.hud:find("records"):find_all("holder")
  t:equal({ #holders, holders[2].text }, { 3, "2. Ann" })
end)
