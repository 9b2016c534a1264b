# Makes the zip for Windows.
param([Parameter(Mandatory)][string]$Program, [Parameter(Mandatory)][string]$Folder)
$ErrorActionPreference = 'Stop'
$root = Resolve-Path "$PSScriptRoot/../.."
$version = (& $Program --version).Split(' ')[1]
$files = $Program, "$root/README.md", "$root/LICENSE-APACHE", "$root/LICENSE-MIT", "$root/resources/fonts/LICENSE"
Compress-Archive -Force -Path $files -DestinationPath "$Folder/errand-$version-windows-x64.zip"
