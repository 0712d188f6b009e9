---@meta
-- Atlases: see docs/textures.md.
-- luacheck: ignore 121 122 212

atlas = {}

---The textures in the folder `NAME.atlas`, in natural order: "walk10" follows "walk9".
---@param name string
---@param prefix? string Only those whose names begin with this.
---@return string[]
function atlas.names(name, prefix) end
