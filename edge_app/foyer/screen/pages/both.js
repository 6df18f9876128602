for (const frame of document.querySelectorAll("iframe")) frame.src = `/${frame.name}${location.search}`;
