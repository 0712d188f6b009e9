local caves = require "caves"
local helpers = require "tests.helpers"
local levels = require "levels"

local STEP, HERO_RADIUS = 24, 16

local function key(x, y) return math.floor(x / STEP + 0.5) .. "," .. math.floor(y / STEP + 0.5) end

---The places to which a hero can walk from the start, while the doors are open.
local function explore(t)
  local x, y = levels.start_point(1)
  local queue, reached = { { x - x % STEP, y - y % STEP } }, {}
  for _, place in ipairs(queue) do
    for _, way in ipairs { { STEP, 0 }, { -STEP, 0 }, { 0, STEP }, { 0, -STEP } } do
      x, y = place[1] + way[1], place[2] + way[2]
      if reached[key(x, y)] == nil then
        t:ok(x > 0 and y > 0 and x < state.map.width and y < state.map.height, "a gap in the walls")
        reached[key(x, y)] = #scene:near(x, y, HERO_RADIUS, { category = { "wall", "cave" } }) == 0
        if reached[key(x, y)] then table.insert(queue, { x, y }) end
      end
    end
  end
  return reached
end

for number = 1, levels.COUNT do
  test("level " .. number .. " is walled in, and all that matters is within reach", function(t)
    helpers.enter(t, number, "Ann")
    t:ok(state.map.grid.columns >= 32 and state.map.grid.rows >= 32)
    t:equal(#state.map:objects("start"), game.max_players)
    t:equal(#state.map:objects(number == levels.COUNT and "lair" or "exit"), 1)
    local reached = explore(t)
    for _, class in ipairs { "start", "switch", "door", "exit", "lair" } do
      for _, place in ipairs(state.map:objects(class)) do
        t:ok(reached[key(place.x, place.y)], class .. " " .. place.id)
      end
    end
    t:ok(#caves.standing() > 0)
    for _, cave in ipairs(caves.standing()) do
      t:ok(reached[key(caves.mouth(cave))], "the cave at " .. cave.x .. ", " .. cave.y)
    end
  end)
end

test("a cave smokes, burns and falls once", function(t)
  helpers.enter(t, 1, "Ann")
  local cave = caves.standing()[1]
  t:equal(caves.hurt(cave, 0.4 * caves.HEALTH), false)
  t:ok(cave:find("smoke") and not cave:find("fire"))
  caves.hurt(cave, 0.4 * caves.HEALTH)
  t:ok(cave:find("fire"))
  t:equal(caves.hurt(cave, caves.HEALTH), true)
  t:equal(caves.hurt(cave, 1), false)
  t:equal(#caves.standing(), 2)
  t:equal(cave.body.category, "wall")
  t:equal(scene.hud:find("goal").text, "Destroy the caves: 2 left")
end)

test("the portal opens with the last cave, and one hero takes everyone through", function(t)
  local ann, bob = helpers.enter(t, 1, "Ann", "Bob")
  t:equal(levels.exit(), nil)
  helpers.destroy_caves()
  ann.data.hero:teleport(levels.exit().x, levels.exit().y)
  t:tick(3)
  t:equal(state.level.number, 2)
  t:near(bob.data.hero.x, (levels.start_point(2)))
end)

test("trees fade near every hero, and the minimap has a dot for each", function(t)
  local ann, bob = helpers.enter(t, 1, "Ann", "Bob")
  t:wait(0.2)
  t:equal(scene:find("tree").stack.fade_near, { ann.data.hero, bob.data.hero })
  t:equal(#scene.hud:find_all("dot"), 2)
  t:leave(ann)
  t:wait(0.2)
  t:equal(scene:find("tree").stack.fade_near, { bob.data.hero })
  t:equal(#scene.hud:find_all("dot"), 1)
end)
